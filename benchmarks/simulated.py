"""Simulate head turns, side light and misclicks on frontal photos, with a rough head model.

They stand in for real photos of either kind, and are no proof of results on those.
"""

import cv2
import numpy as np


def _depth(x, y, points_xy):
    """Give the depth of an ellipsoid with a nose and eye sockets, and the x of its axis."""
    unit = np.linalg.norm(points_xy[:2].mean(axis=0) - points_xy[3:].mean(axis=0))
    axis_x = 1.5 * points_xy[[0, 1, 3, 4], 0].mean() - 0.5 * points_xy[2, 0]
    across, down = (x - axis_x) / unit, (y - points_xy[:2, 1].mean()) / unit
    depth = 1.35 * np.sqrt(np.clip(1 - (across / 1.25) ** 2 - ((down - 0.1) / 2.1) ** 2, 0, None))

    def bump(point, width, above, below):
        dx, dy = (x - points_xy[point, 0]) / unit, (y - points_xy[point, 1]) / unit
        return np.exp(-((dx / width) ** 2) - (dy / np.where(dy < 0, above, below)) ** 2)

    depth += 0.36 * bump(2, 0.2, 0.42, 0.16) - 0.13 * (
        bump(0, 0.3, 0.2, 0.2) + bump(1, 0.3, 0.2, 0.2)
    )
    return depth * unit, axis_x


def turned(grey, points_xy, degrees):
    """Give the photo and its points after a turn about the neck."""
    grey, points_xy = (
        cv2.copyMakeBorder(grey, 0, 0, 30, 30, cv2.BORDER_REPLICATE),
        np.add(points_xy, (30, 0)),
    )
    y, x = np.indices(grey.shape, dtype=float)
    angle = np.radians(degrees)

    def moved(x, y):
        depth, axis_x = _depth(x, y, points_xy)
        return axis_x + (x - axis_x) * np.cos(angle) + depth * np.sin(angle)

    # Keeping each row in order hides what the nearer parts have moved in front of.
    if degrees > 0:
        target = np.maximum.accumulate(moved(x, y), axis=1)
    else:
        target = np.minimum.accumulate(moved(x, y)[:, ::-1], axis=1)[:, ::-1]
    source = np.array([np.interp(x[0], row + 1e-6 * x[0], x[0]) for row in target], np.float32)
    photo = cv2.remap(grey, source, y.astype(np.float32), cv2.INTER_LINEAR)
    return photo, np.column_stack([moved(*points_xy.T), points_xy[:, 1]])


def side_lit(grey, points_xy, random):
    """Light a face by one lamp 45° to 75° to a side, with cast shadows and sensor noise."""
    y, x = np.indices(grey.shape, dtype=float)
    depth, _ = _depth(x, y, points_xy)
    angle = np.radians(random.choice([-1, 1]) * random.uniform(45, 75))
    lamp = np.array([np.sin(angle), random.uniform(-0.5, 0.3), np.cos(angle)])
    slope_y, slope_x = np.gradient(cv2.GaussianBlur(depth, (0, 0), 1))
    normals = np.dstack([-slope_x, -slope_y, np.ones_like(depth)])
    shading = (normals @ lamp / np.linalg.norm(normals, axis=2) / np.linalg.norm(lamp)).clip(0)
    height = depth - x / np.tan(angle)
    from_lamp = slice(None, None, -1 if angle > 0 else 1)
    horizon = np.maximum.accumulate(height[:, from_lamp], axis=1)[:, from_lamp]
    light = 0.07 + 1.25 * cv2.GaussianBlur(shading * (height >= horizon - 0.3), (0, 0), 0.8)
    return (grey * light + random.normal(0, 1.2, grey.shape)).clip(0, 255).astype(np.uint8)


def misclicked(points_xy, random):
    """Make one real kind of clicking mistake."""
    points, kind = points_xy.copy(), random.integers(4)
    up = points[:2].mean(axis=0) - points[3:].mean(axis=0)
    if kind == 0:  # a mouth corner above an eye
        side = random.integers(2)
        points[3 + side] = points[side] + random.uniform(0.1, 0.6) * up
    elif kind == 1:  # the nose above the eyes
        points[2] = points[:2].mean(axis=0) + random.uniform(0.05, 0.6) * up
    elif kind == 2:  # two points on one spot
        first, second = random.choice(5, 2, replace=False)
        points[first] = points[second] + random.normal(0, 0.02, 2) * np.linalg.norm(up)
    else:  # two points of different kinds in each other's place
        first, second = [(0, 2), (1, 2), (2, 3), (2, 4), (1, 3), (0, 4), (1, 4), (0, 3)][
            random.integers(8)
        ]
        points[[first, second]] = points[[second, first]]
    return points


def another_frame(pixels, random):
    """Give a photo as the next shot of a burst might show it: turned, shifted, cropped and lit."""
    height, width = pixels.shape[:2]
    degrees, zoom = random.uniform(-4, 4), random.uniform(1, 1.08)
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, zoom)
    matrix[:, 2] += random.uniform(-0.03, 0.03, 2) * (width, height)
    moved = cv2.warpAffine(pixels, matrix, (width, height), borderMode=cv2.BORDER_REFLECT)
    lit = moved * random.uniform(0.92, 1.08) + random.normal(0, 2, moved.shape)
    return lit.clip(0, 255).astype(np.uint8)
