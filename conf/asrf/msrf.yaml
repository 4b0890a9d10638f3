# SiamFC with MSRF, with the paper's recipe on ILSVRC2015 VID.
extends: full.yaml
model:
  init_args:
    srfb: false
    msrf: true
