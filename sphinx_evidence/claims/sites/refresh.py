"""The part of ``verify`` that reads other sites."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import date

from sphinx_evidence.claims.sites.published import Published
from sphinx_evidence.claims.sites.subjects import key_of, unreachable
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.core.findings import Finding, Place, finding
from sphinx_evidence.sources.address import is_skipped, is_web, without_credentials
from sphinx_evidence.sources.fetch.client import Fetcher
from sphinx_evidence.sources.lock import Lock
from sphinx_evidence.sources.site_records import SiteRecord


class SiteRefresh:
    def __init__(self, used: Mapping[str, Place], config: Config, lock: Lock, today: date) -> None:
        self._used, self._config, self._today = used, config, today
        self._keys = {name: key for name in sorted(used) if (key := key_of(name, config))}
        self.records = dict(lock.sites)
        self.findings: list[Finding] = []
        self.changed: list[str] = []
        """The names whose state differs from the lock's."""

    def run(self, *, allow_private: bool, older_than: int | None, only_unchecked: bool) -> None:
        due = defaultdict(list)
        for name, key in self._keys.items():
            old = self.records.get(key)
            if older_than is not None and old and not old.failure:
                is_due = not 0 <= (self._today - old.read).days < older_than
            else:
                is_due = not (only_unchecked and old and old.id and not old.failure)
            if is_due:
                due[self._config.sites[name.partition(":")[0]]].append(name)
        for address, names in due.items():
            if is_web(address) and is_skipped(address, self._config.skip_hosts):
                continue
            try:
                site = Published(address, self._config, Fetcher(self._config, allow_private=allow_private))
                read = [site.record(name, self.records.get(self._keys[name]), self._today) for name in names]
            except Unreadable as error:
                for name in names:
                    self._fail(name, address, str(error))
            else:
                for name, record in zip(names, read, strict=True):
                    self._keep(name, record, renew=older_than is not None)

    def _keep(self, name: str, new: SiteRecord, *, renew: bool) -> None:
        old = self.records.get(new.key)
        is_same = old is not None and replace(old, read=new.read, failure="") == new
        self.changed += [] if is_same else [name]
        if not new.id:
            message = f"`{new.site}` has no claim called `{new.name}`"
            self.findings.append(finding("unknown-id", self._used[name], message))
        # As for quotes, a date is renewed at half the allowed age, so that most runs leave the lock alone.
        is_fresh = old and not old.failure and 0 <= (new.read - old.read).days < self._config.max_age_days / 2
        if renew or not (is_same and is_fresh):
            self.records[new.key] = new

    def _fail(self, name: str, address: str, reason: str) -> None:
        key, place = self._keys[name], self._used[name]
        if key in self.records:
            self.records[key] = replace(self.records[key], failure=reason)
            self.findings.append(unreachable(name, self.records[key], place))
        else:
            message = f"`{name}` has never been read: cannot read `{without_credentials(address)}`: {reason}"
            self.findings.append(
                finding("site-unchecked", place, message, fix="Correct `sites`, or try again.")
            )

    def prune(self, cited_elsewhere: Callable[[set[str]], set[str]]) -> int:
        """``cited_elsewhere`` picks the words that another site with this lock has."""
        unused = self.records.keys() - self._keys.values()
        shared = cited_elsewhere({f":{name}" for _site, name in unused}) if unused else set()
        unused = {key for key in unused if f":{key[1]}" not in shared}
        for key in unused:
            del self.records[key]
        return len(unused)

    def differences(self) -> list[Finding]:
        return [
            finding("lock-outdated", self._used[name], f"`{name}` is not as the lock has it")
            for name in self.changed
        ]

    def states(self) -> dict[str, SiteRecord]:
        return {name: self.records[key] for name, key in self._keys.items() if key in self.records}
