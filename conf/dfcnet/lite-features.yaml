# The first stage of the shipped dfcnet-lite weights.
seed_everything: 1
model:
  class_path: dfcnet.transfer.TransferModule
  init_args:
    backbone_weights: asrf-lite
    priors: true
data:
  extends: ../data/field.yaml
  init_args:
    augmentation: {shift: 48, scale: 0.14, recent: 0}
    pairs_per_epoch: 60000
    batch_size: 12
trainer:
  max_epochs: 1
  precision: bf16-mixed
  gradient_clip_val: 5
  limit_val_batches: 0
