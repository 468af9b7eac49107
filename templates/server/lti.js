// Hands the browser back to the LMS at the end of a dialogue.
document.querySelector("form#to-lms")?.submit();
if (document.querySelector("#registered")) {
  (window.opener || window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
}
