"""The BiLSTM-CRF tagger. Its modules load torch."""
