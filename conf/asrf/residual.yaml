# Not the paper's form: the shipped siamfc gains an SRFB that starts by changing nothing,
# and that embeds a patch alike in both crops.
extends: small.yaml
model:
  init_args:
    initial_weights: siamfc
    msrf: false
    residual: true
    shared_selection: true
    wide_exemplar: true
    freeze_statistics_at: 0
    learning_rate: 3.0e-3
    final_learning_rate: 3.0e-4
