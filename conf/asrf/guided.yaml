# The first stage of the shipped siamfc and asrf weights: SiamFC, with a ResNet as its teacher.
seed_everything: 0
model:
  class_path: asrf.guided_module.GuidedModule
  init_args:
    search_size: 191
data: ../data/paper.yaml
trainer:
  max_epochs: 4
  limit_val_batches: 0
  precision: bf16-mixed
