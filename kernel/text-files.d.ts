// The build imports these kinds of file as strings.
declare module '*.mustache' {
  const text: string;
  export default text;
}

declare module '*.sh' {
  const text: string;
  export default text;
}
