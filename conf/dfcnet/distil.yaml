# The first stage of the shipped mdnet weights: conv1-3 learn from an ImageNet ResNet.
seed_everything: 0
model:
  class_path: dfcnet.distillation.DistillationModule
  init_args:
    response_norm: false
data:
  class_path: datamodules.pairs.PairDataModule
  init_args:
    root: data
    sources:
      - {format: got10k, path: got10k/train, weight: 2}
      - {format: coco, path: bodies/instances.json, weight: 2}
      - {format: coco, path: stills/instances.json, weight: 3}
      - {format: coco, path: photos/instances.json, weight: 5}
    validation: {format: got10k, path: got10k/val}
    augmentation: {shift: 40, scale: 0.3, stretch: 0.3, flip: 0.5, colour: 0.5, blur: 0.2, grey: 0.1, backdrop: 1, region: 0.4}
    pairs_per_epoch: 32000
    batch_size: 32
    num_workers: 0
trainer:
  max_epochs: 1
  precision: bf16-mixed
  limit_val_batches: 0
