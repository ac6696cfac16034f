"""Formats of particular data sets, which only the suite reads. Each module has a ``read``."""

from . import cifar, gaussians, idx, images, rda, svhn

READERS = {
    "idx": idx.read,
    "cifar": cifar.read,
    "images": images.read,
    "svhn": svhn.read,
    "rda": rda.read,
    "gaussians": gaussians.read,
}
