"""What the audit log's requests add up to."""

from collections import Counter
from urllib.parse import parse_qs, urlsplit


def shape(request):
    """A request without what changes from page to page and from one watch to the next."""
    query = parse_qs(urlsplit(request["requestURI"]).query)
    target = request["objectRef"]
    selectors = (query.get(name, [""])[0] for name in ("labelSelector", "fieldSelector"))
    return (request["verb"], target.get("resource"), target.get("namespace", ""), *selectors)


def lists_and_watches(requests):
    return {shape(each) for each in requests if each["verb"] in ("list", "watch")}


def lists_of_all_pods(requests):
    """A watch counts too, and a selector that only excludes narrows nothing."""

    def narrows(selector):
        return any(term and "!" not in term and "notin" not in term for term in selector.split(","))

    return [
        verb
        for verb, resource, namespace, labels, fields in map(shape, requests)
        if verb in ("list", "watch") and resource == "pods" and not (namespace or narrows(labels) or narrows(fields))
    ]


def figures(requests):
    def kind(request):
        target = request["objectRef"]
        path = "/".join(filter(None, (target.get("resource"), target.get("subresource"))))
        return f"{request['verb']} {path or urlsplit(request['requestURI']).path}"

    return {
        "requests": len(requests),
        "distinct_lists_and_watches": len(lists_and_watches(requests)),
        "requests_by_kind": dict(Counter(map(kind, requests)).most_common()),
    }
