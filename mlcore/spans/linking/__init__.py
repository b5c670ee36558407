"""The bi-encoder, which links the mentions that the gazetteer does not know. Its modules import torch."""
