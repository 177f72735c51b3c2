// Keeps one cookie. Some hosts hide cookies from the server, so an existing one is reported back.
export default function ({ data, setStateValue }) {
  const prefix = `${data.name}=`;
  const kept = document.cookie.split("; ").find((c) => c.startsWith(prefix))?.slice(prefix.length);
  const value = !data.replace && kept ? kept : data.value;
  // Inside another site's frame, as on Hugging Face, only a partitioned cookie is kept.
  const framed = window.top !== window.self;
  const secure = location.protocol === "https:";
  const scope = framed && secure ? "SameSite=None; Partitioned" : "SameSite=Lax";
  document.cookie = `${prefix}${value}; Path=/; Max-Age=${data.seconds}; ${scope}${secure ? "; Secure" : ""}`;
  if (value !== data.value) setStateValue("kept", value);
}
