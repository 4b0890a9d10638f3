# The second stage of the shipped asrf-lite weights: a recent exemplar, and narrow searches.
seed_everything: 1
model:
  class_path: asrf.lite_module.LiteModule
  init_args:
    initial_weights: runs/lite/weights.safetensors
    recall: true
    narrow: true
    learning_rate: 1.5e-3
    backbone_learning_rate: 2.0e-4
data:
  class_path: datamodules.pairs.PairDataModule
  init_args:
    root: data
    sources:
      - {format: got10k, path: got10k/train, weight: 24}
      - {format: vot, path: vot, weight: 5}
      - {format: got10k, path: jhmdb, weight: 19}
      - {format: got10k, path: jhmdb-faces, weight: 8}
      - {format: coco, path: stills/instances.json, weight: 18}
      - {format: coco, path: photos/instances.json, weight: 11}
      - {format: coco, path: bodies/instances.json, weight: 7}
      - {format: coco, path: people/instances.json, weight: 5}
      - {format: coco, path: faces/instances.json, weight: 3}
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
      paste_target: 0.42
      distractor: 0.55
      occluder: 0.2
      backdrop: 0.8
      reframe: 0.25
      part: 0.12
      region: 0.08
      negative: 0.08
      same_backdrop: 0.6
      disguise: 0.2
      recent: 0.8
      misled: 0.15
    pairs_per_epoch: 48000
    batch_size: 32
    num_workers: 0
    cache_megabytes: 8000
trainer:
  max_epochs: 7
  check_val_every_n_epoch: 7
  precision: bf16-mixed
  gradient_clip_val: 5
