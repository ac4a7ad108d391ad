"""Stored files in an S3 bucket. Its failures are OSErrors, as a folder's are."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from boto3.exceptions import Boto3Error
from botocore.exceptions import BotoCoreError, ClientError
from storages.backends.s3 import S3Storage


class BucketStorage(S3Storage):  # type: ignore[misc]
    def _open(self, name: str, mode: str = "rb") -> Any:
        with self._answering():
            file = super()._open(name, mode)
            file.seek(0)  # It would otherwise be fetched, and fail, at the first read.
            return file

    def _save(self, name: str, content: Any) -> Any:
        with self._answering():
            return super()._save(name, content)

    def listdir(self, name: str) -> Any:
        with self._answering():
            return super().listdir(name)

    @contextmanager
    def _answering(self) -> Iterator[None]:
        try:
            yield
        except (Boto3Error, BotoCoreError, ClientError) as error:
            raise OSError(errno.EREMOTE, str(error).rstrip("."), f"s3://{self.bucket_name}") from error
