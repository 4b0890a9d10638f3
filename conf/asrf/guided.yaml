# The first stage of the shipped siamfc and asrf weights: SiamFC, with a ResNet as its teacher.
seed_everything: 0
model:
  class_path: asrf.guided_module.GuidedModule
data:
  extends: ../data/paper.yaml
  init_args:
    pairs_per_epoch: 256000
    batch_size: 64
trainer:
  max_epochs: 1
  limit_val_batches: 0
  precision: bf16-mixed
