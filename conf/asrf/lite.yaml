# asrf-lite, with SRFB and MSRF: the first stage of the shipped weights.
seed_everything: 0
model:
  class_path: asrf.lite_module.LiteModule
  init_args:
    backbone: mobilenetv4_conv_small.e2400_r224_in1k
    search_size: 224
    context_size: 112
    srfb: true
    msrf: true
    learning_rate: 3.0e-3
    backbone_learning_rate: 4.0e-4
data: ../data/lite.yaml
trainer:
  max_epochs: 12
  check_val_every_n_epoch: 12  # eight videos are too few to choose a checkpoint by
  precision: bf16-mixed
  gradient_clip_val: 5
