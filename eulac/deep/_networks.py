"""The built-in networks. Each takes the shape of one input and the number of outputs."""

import math

from torch import nn

Shape = tuple[int, ...]
VGG16_STAGES = ((64, 2), (128, 2), (256, 3), (512, 3), (512, 3))  # channels, convolutions


def perceptron(shape: Shape, outputs: int) -> nn.Module:
    return nn.Sequential(
        nn.Flatten(), nn.Linear(math.prod(shape), 256), nn.ReLU(), nn.Linear(256, outputs)
    )


def _image(shape: Shape) -> Shape:
    if len(shape) != 3:
        raise ValueError("This network needs images: pass a 3-D or 4-D X, or image_shape.")
    return shape


def small_cnn(shape: Shape, outputs: int) -> nn.Module:
    channels, height, width = _image(shape)
    return nn.Sequential(
        nn.Conv2d(channels, 16, 5, stride=2, padding=2),
        nn.BatchNorm2d(16),
        nn.ReLU(),
        nn.Conv2d(16, 32, 5, stride=2, padding=2),
        nn.BatchNorm2d(32),
        nn.ReLU(),
        nn.Flatten(),
        nn.Linear(32 * math.ceil(height / 4) * math.ceil(width / 4), 128),
        nn.ReLU(),
        nn.Dropout(0.3),
        nn.Linear(128, outputs),
    )


def vgg16(shape: Shape, outputs: int) -> nn.Module:
    """Simonyan and Zisserman's thirteen convolutions (ICLR 2015), in the form for small images."""
    previous, layers = _image(shape)[0], list[nn.Module]()
    for channels, repeats in VGG16_STAGES:
        for _ in range(repeats):
            layers += [
                nn.Conv2d(previous, channels, 3, padding=1),
                nn.BatchNorm2d(channels),
                nn.ReLU(),
            ]
            previous = channels
        layers.append(nn.MaxPool2d(2, ceil_mode=True))
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(512, outputs))


NETWORKS = {"mlp": perceptron, "cnn": small_cnn, "vgg16": vgg16}
