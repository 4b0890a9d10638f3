# The paper's network on the model card's data, at a budget that one CPU core can meet.
seed_everything: 0
model:
  class_path: asrf.module.AsrfModule
  init_args:
    srfb: true
    msrf: true
    learning_rate: 1.0e-2
    final_learning_rate: 1.0e-3
    search_size: 207
data: ../data/small.yaml
trainer:
  max_epochs: 6
  check_val_every_n_epoch: 6
  precision: bf16-mixed
