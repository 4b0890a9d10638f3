# MDNet as published: 50 passes over VOT's videos, less those that are in OTB.
# The paper starts conv1-3 from ImageNet. Give --model.initial_weights for that: see distil.yaml.
seed_everything: 0
model:
  class_path: dfcnet.module.MdnetModule
data:
  class_path: datamodules.domains.DomainDataModule
  init_args:
    root: data/VOT2015
    sources: [{format: vot}]
    val_videos: 2
    steps_per_epoch: 580
trainer:
  max_epochs: 5
