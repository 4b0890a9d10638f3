"""ASRF: a Siamese tracker that selects its receptive field (Zhuang et al., 2019)."""
