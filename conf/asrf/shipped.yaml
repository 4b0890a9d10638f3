# The shipped asrf weights: the +MSRF run of conf/sweeps/ablation-small.yaml gains an SRFB.
seed_everything: 1
model:
  class_path: asrf.module.AsrfModule
  init_args:
    initial_weights: runs/ablation-small/seed_everything=0,model.srfb=False,model.msrf=True/fit/weights.safetensors
    learning_rate: 1.0e-2
    final_learning_rate: 6.0e-4
    bias_rate_factor: 10
    search_size: 207
    freeze_statistics_at: 0.9
data: ../data/small.yaml
trainer:
  max_epochs: 10
  check_val_every_n_epoch: 10
  precision: bf16-mixed
