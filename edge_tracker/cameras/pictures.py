"""What every source does to a picture before it becomes a Frame."""

from edge_tracker.errors import CameraError
from edge_tracker.frame import SMALLEST_SIDE, Image

NEARLY_SQUARE = 1.105  # pixels up to 11:10 either way are left alone: faces differ by more


def turned(image: Image, clockwise: int) -> Image:
    """A view of the image, turned by 0, 90, 180 or 270 degrees. Nothing is copied."""
    match clockwise:
        case 90:
            return image[::-1].T
        case 180:
            return image[::-1, ::-1]
        case 270:
            return image.T[::-1]
    return image


def check_size(image: Image, name: str) -> None:
    """Refuse a source whose frames cannot hold a face."""
    height, width = image.shape
    if min(height, width) < SMALLEST_SIDE:
        raise CameraError(f"{name}: {width}x{height} is too small for a face; each side needs {SMALLEST_SIDE} pixels")
