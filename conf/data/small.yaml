# The pairs of conf/asrf/small.yaml. docs/model-card.md lists the data.
class_path: datamodules.pairs.PairDataModule
init_args:
  root: data
  sources:
    - {format: got10k, path: got10k/train, weight: 40}
    - {format: vot, path: vot, weight: 8}
    - {format: got10k, path: jhmdb, weight: 22}
    - {format: got10k, path: jhmdb-faces, weight: 12}
    - {format: coco, path: stills/instances.json, weight: 18}
  validation: {format: got10k, path: got10k/val}
  val_frames: 10
  augmentation: {shift: 24, scale: 0.04, stretch: 0.08, rotation: 4, flip: 0.3, colour: 0.4, blur: 0.15, grey: 0.15, paste_target: 0.3}
  pairs_per_epoch: 2000
  batch_size: 8
  num_workers: 0
