"""Programs and models that are fetched once and shared by every home on the machine."""

import asyncio
import os
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import platformdirs
from filelock import FileLock


def cache_folder() -> Path:
    """Root's cache is under /var, where the unprivileged user who runs Postgres can reach it."""
    default = Path("/var/cache/natuke") if os.geteuid() == 0 else platformdirs.user_cache_path("natuke")
    folder = Path(os.environ.get("NATUKE_CACHE") or default).absolute()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def conda_prefix(name: str, specs: Sequence[str]) -> Path:
    """The folder that holds these conda-forge packages, installed on first use. Other specs need another name."""
    prefix = cache_folder() / name
    finished = prefix / ".installed"
    if not finished.exists():
        with FileLock(cache_folder() / f"{name}.lock"):
            if not finished.exists():
                print(f"Installing {', '.join(specs)} from conda-forge (once)", file=sys.stderr)
                # In a thread of its own, because a notebook already has an event loop running.
                with ThreadPoolExecutor(1) as thread:
                    thread.submit(asyncio.run, _install(specs, prefix)).result()
                finished.touch()
    return prefix


async def _install(specs: Sequence[str], prefix: Path) -> None:
    import rattler

    packages = cache_folder() / "conda"
    records = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=packages),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=packages, show_progress=False)


def hub_file(model: str, name: str) -> Path:
    """One file of a Hugging Face model. Once it is here, the hub is never asked again."""
    folder = cache_folder() / "models" / model
    if not (folder / name).exists():
        from huggingface_hub import hf_hub_download

        print(f"Downloading {model}/{name} (once)", file=sys.stderr)
        hf_hub_download(model, name, local_dir=folder)
    return folder / name
