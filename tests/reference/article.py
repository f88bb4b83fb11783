"""The five steps of "Parallax Scrolling" (Xampagne, Imphobia XII, 1996), done to the letter."""

import numpy as np


def five_steps(clouds, buildings_mask, buildings, cars_mask, cars):
    """Works on palette indices and on RGB alike."""
    screen = clouds.copy()
    screen &= buildings_mask
    screen |= buildings
    screen &= cars_mask
    screen |= cars
    return screen


def landscape(pictures, width, frame):
    """The five pictures, in the order of the steps, scrolled at 1, 2, 2, 4 and 4 pixels a frame."""
    return five_steps(*(picture[:, (np.arange(width) + frame * speed) % picture.shape[1]]
                        for picture, speed in zip(pictures, (1, 2, 2, 4, 4))))
