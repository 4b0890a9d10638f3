# The ASRF paper's baseline: the same tracker, on a network with neither SRFB nor MSRF.
extends: asrf
weights: siamfc.safetensors
importer: asrf.imports.from_siamfc_pytorch
