# The pairs of the shipped siamfc and asrf weights. docs/model-card.md lists the data.
class_path: datamodules.pairs.PairDataModule
init_args:
  root: data
  sources:
    - {format: got10k, path: got10k/train, weight: 29}
    - {format: vot, path: vot, weight: 6}
    - {format: got10k, path: jhmdb, weight: 18}
    - {format: got10k, path: jhmdb-faces, weight: 9}
    - {format: coco, path: stills/instances.json, weight: 14}
    - {format: coco, path: photos/instances.json, weight: 10}
    - {format: coco, path: bodies/instances.json, weight: 6}
    - {format: coco, path: people/instances.json, weight: 5}
    - {format: coco, path: faces/instances.json, weight: 3}
  validation: {format: got10k, path: got10k/val}
  val_frames: 10
  augmentation:
    shift: 32
    scale: 0.04
    stretch: 0.1
    rotation: 5
    flip: 0.5
    spin: 0.15
    colour: 0.7
    blur: 0.25
    tiny: 0.08
    grey: 0.15
    paste_target: 0.4
    distractor: 0.5
    occluder: 0.15
    backdrop: 0.8
    reframe: 0.2
    part: 0.1
    same_backdrop: 0.6
    disguise: 0.1
  pairs_per_epoch: 4000
  batch_size: 16
  num_workers: 0
  cache_megabytes: 4000
