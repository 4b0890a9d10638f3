# SiamFC, the ASRF paper's baseline, with the paper's recipe on ILSVRC2015 VID.
extends: full.yaml
model:
  init_args:
    srfb: false
    msrf: false
