"""A stand-in for GitHub's REST API, written from its documentation, over real bare repositories."""

import hashlib
import json
import os
import re
import subprocess
import threading
from collections import defaultdict
from urllib.parse import unquote, urlencode

from tests.loopback import Loopback

ASSOCIATIONS = {"dev": "OWNER", "colleague": "COLLABORATOR", "stranger": "NONE"}
IDENTITY = {f"GIT_{who}_{what}": "dev" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
PAGE = 50


class Refusal(Exception):
    pass


class GitHubServer(Loopback):
    """`interruptions` are given in place of the next answers. `log` has each request's method, route and status."""

    kind = "github"

    def __init__(self, folder):
        super().__init__()
        self.api, self.folder = self.url, folder
        self.tokens = {user: f"ghp_{user}0123456789" for user in ASSOCIATIONS}
        self.repositories, self.interruptions, self.log = {}, [], []
        self._lock = threading.Lock()

    def create(self, name):
        repository = self.repositories[name] = Repository(self.folder / f"{name}.git")
        return str(repository.path)

    def answer(self, request):
        with self._lock:
            answer = self.interruptions.pop(0) if self.interruptions else self._answer(request)
            self.log.append((request.command, request.route, answer[0]))
            return answer

    def _answer(self, request):
        users = {token: user for user, token in self.tokens.items()}
        request.user = users.get(request.headers.get("authorization", "").rpartition(" ")[2])
        if not request.user:
            return 401, {"message": "Bad credentials"}, {}
        name, _, rest = request.route.removeprefix("/repos/dev/").partition("/")
        try:
            body = self.repositories[name].handle(f"{request.command} /{unquote(rest)}", request)
        except (KeyError, StopIteration):
            return 404, {"message": "Not Found"}, {}
        except Refusal as refusal:
            return refusal.args[0], {"message": refusal.args[1]}, {}
        if request.command != "GET":
            return 200, body, {}
        headers = {"cache-control": "private, max-age=60, s-maxage=60"}
        if isinstance(body, list):
            size, page = min(int(request.query.get("per_page", 30)), PAGE), int(request.query.get("page", 1))
            if len(body) > size * page:
                headers["link"] = (
                    f'<{self.url}{request.route}?{urlencode(request.query | {"page": page + 1})}>; rel="next"'
                )
            body = body[size * (page - 1) : size * page]
        headers["etag"] = f'"{hashlib.sha1(json.dumps(body).encode()).hexdigest()}"'
        return (304, None, headers) if request.headers["if-none-match"] == headers["etag"] else (200, body, headers)


def route(pattern):
    def mark(method):
        method.pattern = pattern
        return method

    return mark


class Repository:
    def __init__(self, path):
        self.path = path
        path.mkdir(parents=True)
        self.git("init", "--quiet", "--bare", "--initial-branch=main", "--template=")
        self.git("update-ref", "refs/heads/main", self.git("commit-tree", "-m", "Begin", self.git("mktree")))
        self.protected = False
        self.labels, self.issues, self.pulls = {}, {}, {}
        self.comments, self.reviews, self.statuses, self.runs = (defaultdict(list) for _ in range(4))

    def git(self, *arguments):
        done = subprocess.run(
            ["git", *arguments], cwd=self.path, env=os.environ | IDENTITY, input="", capture_output=True, text=True
        )
        return None if done.returncode else done.stdout.strip()

    def handle(self, line, request):
        for method in vars(Repository).values():
            if hasattr(method, "pattern") and (found := re.fullmatch(method.pattern, line)):
                return method(self, request, *(int(part) if part.isdigit() else part for part in found.groups()))
        raise KeyError(line)

    @route("GET /")
    def about(self, request):
        return {"default_branch": "main"}

    @route("(GET|POST) /labels")
    def repository_labels(self, request, method):
        if method == "POST":
            if request.body["name"] in self.labels:
                raise Refusal(422, "Validation Failed")
            return self.labels.setdefault(request.body["name"], request.body)
        return list(self.labels.values())

    @route("POST /issues")
    def create_issue(self, request):
        number = len(self.issues) + 1
        issue = {"number": number, "title": request.body["title"], "body": request.body.get("body") or None}
        return self.issues.setdefault(number, issue | {"state": "open", "labels": []})

    @route("GET /issues")
    def list_issues(self, request):
        return [
            issue
            for issue in reversed(self.issues.values())
            if request.query.get("state", "open") in ("all", issue["state"])
            and request.query["labels"].lower() in (label["name"].lower() for label in issue["labels"])
        ]

    @route(r"(?:GET|PATCH) /issues/(\d+)")
    def issue(self, request, number):
        self.issues[number] |= request.body or {}
        return self.issues[number]

    @route(r"(?:GET|POST) /issues/(\d+)/labels")
    def issue_labels(self, request, number):
        labels = self.issues[number]["labels"]
        labels += [{"name": name} for name in (request.body or {}).get("labels", ()) if {"name": name} not in labels]
        return labels

    @route(r"DELETE /issues/(\d+)/labels/(.+)")
    def remove_label(self, request, number, name):
        labels = self.issues[number]["labels"]
        labels.remove(next(label for label in labels if label["name"] == name))
        return labels

    @route(r"(?:GET|POST) /issues/(\d+)/comments")
    def issue_comments(self, request, number):
        self.comments[number] += [request.body] if request.body else []
        return request.body or self.comments[number]

    @route("POST /pulls")
    def create_pull(self, request):
        branch = request.body["head"]
        if any(head["ref"] == branch and self.issues[n]["state"] == "open" for n, head in self.pulls.items()):
            raise Refusal(422, "A pull request already exists")
        issue = self.create_issue(request)
        issue["pull_request"] = {"merged_at": None}
        self.pulls[issue["number"]] = {"ref": branch, "label": f"dev:{branch}"}
        return self.pull(request, issue["number"])

    @route("GET /pulls")
    def list_pulls(self, request):
        wanted = [n for n, head in self.pulls.items() if request.query.get("head", head["label"]) == head["label"]]
        return [self._brief(number) for number in reversed(wanted)]

    @route(r"GET /pulls/(\d+)")
    def pull(self, request, number):
        pull = self._brief(number)
        return pull | {"merged": bool(pull["merged_at"]), "mergeable": bool(self._merged_tree(pull))}

    @route(r"PUT /pulls/(\d+)/merge")
    def merge(self, request, number):
        pull = self._brief(number)
        if request.body.get("sha", pull["head"]["sha"]) != pull["head"]["sha"]:
            raise Refusal(409, "Head branch was modified")
        if self.protected or pull["state"] != "open" or not (tree := self._merged_tree(pull)):
            raise Refusal(405, "Pull Request is not mergeable")
        title = request.body.get("commit_title", pull["title"])
        self.git("update-ref", "refs/heads/main", self.git("commit-tree", "-p", "main", "-m", title, tree))
        self.issues[number]["pull_request"]["merged_at"] = "2026-01-01T00:00:00Z"
        for closed in (number, *re.findall(r"Closes #(\d+)", pull["body"] or "")):
            self.issues[int(closed)]["state"] = "closed"
        return {"merged": True}

    @route(r"(?:GET|POST) /pulls/(\d+)/reviews")
    def pull_reviews(self, request, number):
        reviews = self.reviews[number]
        if request.body:
            states = {"APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED", "COMMENT": "COMMENTED"}
            review = {"id": len(reviews) + 1, "state": states[request.body["event"]], "user": {"login": request.user}}
            review |= {
                "author_association": ASSOCIATIONS[request.user],
                "commit_id": self._brief(number)["head"]["sha"],
            }
            reviews.append(request.body | review)
        return reviews

    @route(r"GET /pulls/(\d+)/reviews/(\d+)/comments")
    def review_comments(self, request, number, review):
        return [comment | {"diff_hunk": "@@ -0,0 +1 @@"} for comment in self.reviews[number][review - 1]["comments"]]

    @route(r"POST /statuses/(\w+)")
    def set_status(self, request, commit):
        self.statuses[commit].append({"description": None, "target_url": None} | request.body)

    @route(r"GET /commits/(\w+)/status")
    def combined_status(self, request, commit):
        latest = list({status["context"]: status for status in self.statuses[commit]}.values())
        return {"state": latest[-1]["state"] if latest else "pending", "total_count": len(latest), "statuses": latest}

    @route(r"GET /commits/(\w+)/check-runs")
    def check_runs(self, request, commit):
        return {"total_count": len(self.runs[commit]), "check_runs": self.runs[commit]}

    @route("DELETE /git/(refs/.+)")
    def delete_ref(self, request, ref):
        if not self.git("rev-parse", "--verify", ref):
            raise Refusal(422, "Reference does not exist")
        self.git("update-ref", "-d", ref)

    def _brief(self, number):
        issue, head = self.issues[number], self.pulls[number]
        if issue["state"] == "open":
            head["sha"] = self.git("rev-parse", head["ref"])
        return issue | issue["pull_request"] | {"head": head}

    def _merged_tree(self, pull):
        return self.git("merge-tree", "--write-tree", "main", pull["head"]["sha"])
