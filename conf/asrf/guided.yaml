# The first stage of the shipped siamfc and asrf weights: SiamFC, with a ResNet as its teacher.
seed_everything: 0
model:
  class_path: asrf.guided_module.GuidedModule
data: ../data/paper.yaml
trainer:
  max_epochs: 6
  limit_val_batches: 0
  precision: bf16-mixed
