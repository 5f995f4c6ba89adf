export const PICTURED = [""];
