# The pairs of precise, and of asrf-lite's last stage. docs/model-card.md lists the data.
class_path: datamodules.pairs.PairDataModule
init_args:
  root: data
  sources:
    - {format: got10k, path: got10k/train, weight: 22}
    - {format: vot, path: vot, weight: 5}
    - {format: got10k, path: jhmdb, weight: 15}
    - {format: got10k, path: jhmdb-faces, weight: 7}
    - {format: got10k, path: drones, weight: 6}
    - {format: got10k, path: snooker, weight: 2}
    - {format: got10k, path: cells, weight: 3}
    - {format: got10k, path: turntable, weight: 2}
    - {format: coco, path: stills/instances.json, weight: 14}
    - {format: coco, path: photos/instances.json, weight: 8}
    - {format: coco, path: bodies/instances.json, weight: 5}
    - {format: coco, path: people/instances.json, weight: 4}
    - {format: coco, path: faces/instances.json, weight: 2}
    - {format: coco, path: thermal/instances.json, weight: 2}
    - {format: coco, path: alike/instances.json, weight: 3}
  validation: {format: got10k, path: got10k/val}
  augmentation:
    shift: 56
    scale: 0.18
    stretch: 0.18
    rotation: 6
    flip: 0.5
    spin: 0.2
    roll: 0.04
    colour: 0.7
    blur: 0.25
    tiny: 0.06
    grey: 0.15
    paste_target: 0.35
    distractor: 0.55
    occluder: 0.2
    backdrop: 0.8
    reframe: 0.25
    part: 0.12
    region: 0.08
    negative: 0.05
    hidden: 0.06
    same_backdrop: 0.6
    disguise: 0.15
    recent: 0.8
    misled: 0.15
  num_workers: 0
  cache_megabytes: 3000
  batch_size: 16
  pairs_per_epoch: 16000
