from dataclasses import dataclass


@dataclass(frozen=True)
class Threshold:
    """The confidence that an answer needs, and where that number comes from."""

    value: float
    source: str = "starting"
    target: float = 0

    def __str__(self) -> str:
        value, target = f"{self.value * 100:.4g}%", f"{self.target * 100:.4g}%"
        match self.source:
            case "certified":
                return f"the threshold of {value}, certified for at most {target} error"
            case "tightened":
                return f"the threshold of {value}, tightened to keep error within {target}"
            case _:
                return f"the threshold of {value}"
