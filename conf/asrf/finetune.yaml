# hybrid's weights, fine-tuned on a folder of your own annotated videos.
seed_everything: 0
compare_under: hybrid
model:
  class_path: asrf.lite_module.LiteModule
  init_args:
    initial_weights: hybrid
    narrow: true
    learning_rate: 2.0e-4
    backbone_learning_rate: 3.0e-5
    freeze_statistics_at: 0
data:
  class_path: datamodules.pairs.PairDataModule
  init_args:
    root: videos
    sources: [{format: own}]
    val_share: 0.2
    val_frames: 500
    augmentation: {shift: 60, scale: 0.18, stretch: 0.18, rotation: 6, flip: 0.5, colour: 0.7, blur: 0.25, grey: 0.12, backdrop: 0.8, reframe: 0.25, negative: 0.08, recent: 0.7}
    pairs_per_epoch: 2000
    batch_size: 16
    num_workers: 0
trainer:
  max_epochs: 4
  limit_val_batches: 0
  gradient_clip_val: 5
