# MDNet as published, with py-MDNet's online settings but for a stronger ridge.
class_path: dfcnet.tracker.MdnetTracker
network: dfcnet.network.MdnetNetwork
weights: mdnet.safetensors
importer: dfcnet.imports.from_py_mdnet
precision: int8
init_args:
  candidates: 256
  first_negatives: 5000
  first_rate: 5.0e-4
  first_steps: 50
  update_rate: 1.0e-3
  update_steps: 15
  mined: 1024
  ridge: 100000
  score_gain: 5
