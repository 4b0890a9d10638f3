# asrf-lite with neither SRFB nor MSRF.
extends: lite.yaml
model:
  init_args:
    srfb: false
    msrf: false
