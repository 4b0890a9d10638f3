# asrf-lite with SRFB alone.
extends: lite.yaml
model:
  init_args:
    srfb: true
    msrf: false
