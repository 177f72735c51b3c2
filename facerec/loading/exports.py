"""Read the settings and the kept runs in an export's manifest."""

from facerec.photos.manifest import Manifest, manifest_errors
from facerec.runs import MOST_RUNS, Run, RunKind, run_from_json
from facerec.settings import Settings


def exported_settings(manifest: Manifest | None) -> Settings:
    """Give an export's settings. They never choose a file on this computer to be run."""
    with manifest_errors():
        return Settings(**manifest.settings).changed(model=None) if manifest else Settings()


def exported_runs(manifest: Manifest | None) -> list[Run]:
    with manifest_errors():
        entries = manifest.runs[: MOST_RUNS + len(RunKind)] if manifest else []
        return [run_from_json(entry) for entry in entries]


def check_manifest(manifest: Manifest | None) -> None:
    """Refuse a damaged manifest now, before anything of its export is stored."""
    exported_settings(manifest)
    exported_runs(manifest)
