"""Everything but the window and the command. It imports no Qt, and they use only these names.

They are lazy, so that a scan does not wait for the clean-up's code, nor a worker for the scan's.
"""

lazy from .arrays import Array
lazy from .cleanup.destinations import Destination, Folder, Place
lazy from .cleanup.latest import last_done
lazy from .cleanup.moves import Outcome, recover
lazy from .cleanup.plan import Plan, Removal
lazy from .cleanup.run import clean_up
lazy from .cleanup.trash.system import system_trash
lazy from .cleanup.undo import Whereabouts, files_of, latest_standing, standing_files, undo
lazy from .compare.diff import MAX_DIFF_CHARACTERS, Diff, diff_files, prepare_diffs
lazy from .compare.explain import Explanation, explain
lazy from .compare.loss import Loss, loss_of
lazy from .compare.revision import Revision, revision_of
lazy from .errors import Cancelled, DupfinderError, SettingsError
lazy from .folders.matches import FolderMatch, FolderRelation
lazy from .folders.only_here import OnlyHere, only_here
lazy from .folders.side_by_side import Beside, Presence
lazy from .formats.extract import PARSE_SECONDS, read_text, result_of
lazy from .indexes import FileId, GroupId, GroupIds, Row, Rows
lazy from .library import Library
lazy from .locations import log_folder, private_file
lazy from .merge.plan import Arrival, MergePlan
lazy from .merge.planning import plan_merge
lazy from .merge.run import merge_folders
lazy from .outcomes import NoText, Status
lazy from .paths import is_within, telling_name
lazy from .records import File, FolderState, Match
lazy from .relate.groups import Groups, Member, make_groups, new_duplicates
lazy from .relate.proofs import UNCHECKED
lazy from .relate.relations import Relation
lazy from .relate.snapshot import Snapshot
lazy from .review.advice import Verdict, advised
lazy from .review.arrange import Arrangement, SortKey
lazy from .review.bulk import OlderVersion, older_versions
lazy from .review.folder_view import FolderLine, FolderView
lazy from .review.folders import FolderFinder
lazy from .review.lines import BriefLine, FileLine, Standing, documents_text
lazy from .review.planning import make_plan, plan_for_spare, with_spare_folders
lazy from .review.ranking import Merit
lazy from .review.report import SEPARATORS, report_digest, write_folders, write_report, write_unique
lazy from .review.report_file import ReportFile, Writer, save_report
lazy from .review.review import Review
lazy from .review.view import View, Viewpoint
lazy from .runtime.progress import Progress, Stage, Step
lazy from .runtime.workers import WORKER_FLAG, Worker, serve
lazy from .session import snapshots
lazy from .settings import (
    BIT_WIDTHS,
    DEFAULT_EXCLUSIONS,
    DEFAULT_SHINGLE_SIZES,
    HASHES,
    MAX_SHINGLE_SIZE,
    SHINGLE_UNITS,
    WEIGHTINGS,
    FingerprintSettings,
    KeepRule,
    ScanSettings,
)
lazy from .sketch.word_weights import parse_word_weights, read_word_weights
lazy from .sources.scope import resolve_folders
lazy from .storage.cache import cache_size, clear_cache
lazy from .storage.history import CleanUp, Move, cleanups
lazy from .storage.instance import Instance
lazy from .storage.journal import Action, Decision, Entry
lazy from .storage.preferences import (
    Preferences,
    load_preferences,
    protected_folders,
    save_preferences,
    with_changes,
)
lazy from .wording import local_time, printable, size_text

__all__ = [
    "BIT_WIDTHS",
    "DEFAULT_EXCLUSIONS",
    "DEFAULT_SHINGLE_SIZES",
    "HASHES",
    "MAX_DIFF_CHARACTERS",
    "MAX_SHINGLE_SIZE",
    "PARSE_SECONDS",
    "SEPARATORS",
    "SHINGLE_UNITS",
    "UNCHECKED",
    "WEIGHTINGS",
    "WORKER_FLAG",
    "Action",
    "Arrangement",
    "Array",
    "Arrival",
    "Beside",
    "BriefLine",
    "Cancelled",
    "CleanUp",
    "Decision",
    "Destination",
    "Diff",
    "DupfinderError",
    "Entry",
    "Explanation",
    "File",
    "FileId",
    "FileLine",
    "FingerprintSettings",
    "Folder",
    "FolderFinder",
    "FolderLine",
    "FolderMatch",
    "FolderRelation",
    "FolderState",
    "FolderView",
    "GroupId",
    "GroupIds",
    "Groups",
    "Instance",
    "KeepRule",
    "Library",
    "Loss",
    "Match",
    "Member",
    "MergePlan",
    "Merit",
    "Move",
    "NoText",
    "OlderVersion",
    "OnlyHere",
    "Outcome",
    "Place",
    "Plan",
    "Preferences",
    "Presence",
    "Progress",
    "Relation",
    "Removal",
    "ReportFile",
    "Review",
    "Revision",
    "Row",
    "Rows",
    "ScanSettings",
    "SettingsError",
    "Snapshot",
    "SortKey",
    "Stage",
    "Standing",
    "Status",
    "Step",
    "Verdict",
    "View",
    "Viewpoint",
    "Whereabouts",
    "Worker",
    "Writer",
    "advised",
    "cache_size",
    "clean_up",
    "cleanups",
    "clear_cache",
    "diff_files",
    "documents_text",
    "explain",
    "files_of",
    "is_within",
    "last_done",
    "latest_standing",
    "load_preferences",
    "local_time",
    "log_folder",
    "loss_of",
    "make_groups",
    "make_plan",
    "merge_folders",
    "new_duplicates",
    "older_versions",
    "only_here",
    "parse_word_weights",
    "plan_for_spare",
    "plan_merge",
    "prepare_diffs",
    "printable",
    "private_file",
    "protected_folders",
    "read_text",
    "read_word_weights",
    "recover",
    "report_digest",
    "resolve_folders",
    "result_of",
    "revision_of",
    "save_preferences",
    "save_report",
    "serve",
    "size_text",
    "snapshots",
    "standing_files",
    "system_trash",
    "telling_name",
    "undo",
    "with_changes",
    "with_spare_folders",
    "write_folders",
    "write_report",
    "write_unique",
]
