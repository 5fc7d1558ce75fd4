import { startPage } from "./router.js";

startPage(document);
