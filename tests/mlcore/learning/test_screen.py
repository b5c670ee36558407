import numpy as np

from mlcore.classify.sentences import AFFIRMED, DENIED, SILENT
from mlcore.classify.transformer.screen import Screen


def test_only_sentences_of_tokens_that_the_network_ignored_are_passed_over():
    the, lung, clear, no, fluid, new = range(6)
    pieces = [[the, lung, clear]] * 60 + [[no, lung]] * 10 + [[the, fluid], [no, fluid]]
    strength = np.array([[SILENT]] * 60 + [[DENIED]] * 10 + [[SILENT]] * 2)
    logits = np.array([[-8.0]] * 60 + [[-11.0]] * 10 + [[2.0], [-8.0]])

    screen = Screen.learn(pieces, strength, logits, np.zeros(1))

    asked = [[clear, the], [lung, no], [no, fluid], [the, new], [clear, the]]
    known = screen.known_logits(asked, np.array([[SILENT], [DENIED], [SILENT], [SILENT], [AFFIRMED]]))
    np.testing.assert_array_equal(known[:, 0], [-8, -11, np.nan, np.nan, np.nan])
