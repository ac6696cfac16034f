"""Finding new digits among image embeddings, with a DataFrame in a pipeline.

The embedding is the hidden layer of a small network trained on the known digits, so that this
runs offline in seconds. Vectors from a pretrained text or image encoder go in the same way.
"""

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

import eulac
from eulac.metrics import macro_f1

NAMES = np.array(["zero", "one", "two", "three", "four", "five", "new"])

images, digits = load_digits(return_X_y=True)
images, truth = images / 16, NAMES[np.minimum(digits, 6)]
part = np.random.default_rng(0).integers(5, size=len(images))
pretraining, labelled = ((part == number) & (truth != "new") for number in (0, 1))
unlabelled, test = (part == 2) | (part == 3), part == 4

# The encoder must not have seen the labelled rows, or they would look unlike all the others.
encoder = MLPClassifier(256, solver="lbfgs", random_state=0)
encoder.fit(images[pretraining], truth[pretraining])
embeddings = pd.DataFrame(np.maximum(images @ encoder.coefs_[0] + encoder.intercepts_[0], 0))

model = make_pipeline(
    Normalizer(), eulac.RefinedEULAC(unlabelled="?", augmented_label="new", random_state=0)
)
train = labelled | unlabelled
model.fit(embeddings[train], np.where(labelled, truth, "?")[train])

print(f"New share: {1 - model[-1].theta_:.2f} (truly {np.mean(truth[unlabelled] == 'new'):.2f})")
print(f"Macro-F1: {macro_f1(truth[test], model.predict(embeddings[test])):.2f}")
most_novel = np.argsort(-eulac.novelty_score(model, embeddings[test]))[:10]
print("The most novel test images show:", digits[test][most_novel])
