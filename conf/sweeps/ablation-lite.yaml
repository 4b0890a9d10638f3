# ASRF's Table 1 for asrf-lite, at a budget that one CPU core can meet.
name: ablation-lite
program: followspot
method: grid
metric: {name: success_auc, goal: maximize}
command:
  - ${env}
  - ${program}
  - trial
  - --experiment=ablation-lite
  - ${args_no_hyphens}
parameters:
  config: {value: conf/asrf/lite.yaml}
  trainer.max_epochs: {value: 1}
  trainer.check_val_every_n_epoch: {value: 1}
  data.pairs_per_epoch: {value: 16000}
  data.batch_size: {value: 16}
  data.val_frames: {value: 30}
  seed_everything: {values: [0, 1]}
  model.srfb: {values: [false, true]}
  model.msrf: {values: [false, true]}
