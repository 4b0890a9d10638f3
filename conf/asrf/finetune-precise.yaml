# precise's weights, fine-tuned on a folder of your own annotated videos.
extends: finetune.yaml
compare_under: precise
model:
  class_path: asrf.precise_module.PreciseModule
  init_args:
    initial_weights: precise
    backbone_learning_rate: 2.0e-5
data:
  init_args:
    augmentation: {shift: 56, recent: 0}
trainer:
  max_epochs: 2
  precision: bf16-mixed
