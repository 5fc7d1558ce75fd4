import { startPage } from "./router.js";

startPage();
