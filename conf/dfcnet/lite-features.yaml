# The first stage of the shipped dfcnet-lite weights, on the pairs of conf/asrf/lite.yaml.
seed_everything: 1
model:
  class_path: dfcnet.transfer.TransferModule
  init_args:
    backbone_weights: asrf-lite
data:
  extends: ../data/lite.yaml
  init_args:
    augmentation: {shift: 48, scale: 0.14}
    pairs_per_epoch: 48000
    batch_size: 12
    cache_megabytes: 3000
trainer:
  max_epochs: 1
  precision: bf16-mixed
  gradient_clip_val: 5
  limit_val_batches: 0
