# ASRF, with the paper's recipe on ILSVRC2015 VID.
seed_everything: 0
model:
  class_path: asrf.module.AsrfModule
  init_args:
    srfb: true
    msrf: true
    learning_rate: 1.0e-2
    final_learning_rate: 1.0e-5
    momentum: 0.9
    weight_decay: 5.0e-4
data:
  class_path: datamodules.pairs.PairDataModule
  init_args:
    root: data/ILSVRC2015
    sources: [{format: ilsvrc}]
    pairs_per_epoch: 53200
    batch_size: 32
trainer:
  max_epochs: 50
