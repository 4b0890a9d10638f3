# asrf-lite's pairs. docs/model-card.md lists the data.
class_path: datamodules.pairs.PairDataModule
init_args:
  root: data
  sources:
    - {format: got10k, path: got10k/train, weight: 24}
    - {format: vot, path: vot, weight: 5}
    - {format: got10k, path: jhmdb, weight: 17}
    - {format: got10k, path: jhmdb-faces, weight: 8}
    - {format: coco, path: stills/instances.json, weight: 20}
    - {format: coco, path: photos/instances.json, weight: 15}
    - {format: coco, path: people/instances.json, weight: 7}
    - {format: coco, path: faces/instances.json, weight: 4}
  validation: {format: got10k, path: got10k/val}
  augmentation:
    shift: 60
    scale: 0.18
    stretch: 0.18
    rotation: 6
    flip: 0.5
    spin: 0.2
    colour: 0.7
    blur: 0.25
    grey: 0.12
    paste_target: 0.35
    distractor: 0.55
    occluder: 0.2
    backdrop: 0.8
    reframe: 0.25
    part: 0.15
    region: 0.12
    negative: 0.06
  pairs_per_epoch: 64000
  batch_size: 32
  num_workers: 0
  cache_megabytes: 7000
