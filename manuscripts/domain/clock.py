"""Moments, which the catalogue keeps in UTC."""

from datetime import UTC, datetime


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def timestamp(moment: datetime) -> str:
    return f"{moment.isoformat(timespec='seconds')}Z"


def in_utc(moment: datetime) -> datetime:
    """As the catalogue keeps it. Without a zone, it is this machine's local time."""
    return moment.astimezone(UTC).replace(tzinfo=None)


def parse_moment(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text.strip()).astimezone(UTC)
    except (ValueError, OverflowError) as error:
        raise ValueError(f"{text!r} is not a date such as 2027-01-31 or 2027-01-31T08:00:00Z") from error
