"""Signing a browser in and out."""

from fastapi import APIRouter, Request, Response

from beacon.field.access.operators import SESSION_LASTS, Caller
from beacon.field.api.context import ThisCaller, ThisNode
from beacon.field.api.gate import bearer, cookie_name

router = APIRouter(prefix="/session", tags=["operators"])


@router.get("")
def get_session(caller: ThisCaller) -> Caller:
    """Who is asking; 401 if a sign-in is needed."""
    return caller


@router.post("")
def sign_in(request: Request, response: Response, node: ThisNode, caller: ThisCaller) -> Caller:
    """Exchange the token in `Authorization` for a cookie, which also serves for streams and downloads."""
    if session := node.operators.open_session(bearer(request) or ""):
        response.set_cookie(
            cookie_name(request),
            session,
            max_age=int(SESSION_LASTS.total_seconds()),
            httponly=True,
            samesite="strict",
            secure=request.url.scheme == "https",
        )
    return caller


@router.delete("")
def sign_out(request: Request, response: Response, node: ThisNode, caller: ThisCaller) -> Caller:
    """End this browser's session, with its streams."""
    node.operators.close_session(request.cookies.get(cookie_name(request), ""))
    response.delete_cookie(cookie_name(request), httponly=True, samesite="strict")
    return caller
