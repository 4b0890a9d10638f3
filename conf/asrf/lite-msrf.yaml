# asrf-lite with MSRF alone.
extends: lite.yaml
model:
  init_args:
    srfb: false
    msrf: true
