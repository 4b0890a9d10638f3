# MDNet as published: 50 passes over VOT's videos, less those that are in OTB.
# conv1-3 start from the shipped mdnet's, in place of the paper's VGG-M,
# and so have no response normalisation.
seed_everything: 0
model:
  class_path: dfcnet.module.MdnetModule
data:
  class_path: datamodules.domains.DomainDataModule
  init_args:
    root: data/VOT2015
    sources: [{format: vot}]
    val_videos: 2
    val_frames: 30
    steps_per_epoch: 580
trainer:
  max_epochs: 5
  check_val_every_n_epoch: 5  # tracking is slow, and two videos are too few to choose an epoch by
